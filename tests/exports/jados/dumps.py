"""Disc files for the tests of JADOS's layout."""


def write_dump(path, articles):
    """`articles` maps a full-width article number to its title and paragraphs."""
    lines = []
    for number, (title, paragraphs) in articles.items():
        lines += ["＼ＩＤ＼００００００１０", f"＼Ｃ０＼{number}", f"＼Ｔ１＼{title}"]
        lines += [f"＼Ｔ２＼{paragraph}" for paragraph in paragraphs]
    path.write_bytes("\r\n".join(lines).encode("cp932"))


def disc_options(folder):
    return "--source", folder / "mai.txt", "--target", folder / "sho.txt"
