from corpus_builder.commands import main

if __name__ == "__main__":
    main(prog_name="corpus-builder")
