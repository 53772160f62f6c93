# The optional target `simplifier`: a model that is trained on the run's corpus.

METHOD = "refined" if "refined" in CONFIG.methods else "paper"


def room_for_the_simplifier(wildcards):
    """Refuse before training if someone else's files lie where the model belongs."""
    with refusals():
        folder.check_replaceable(CONFIG, [folder.SIMPLIFIER], "anything")
    return []


rule train_simplifier:
    """The checkpoint lies beside the output, so a failed job resumes."""
    input:
        expand(rules.label.output, method=METHOD),
        room_for_the_simplifier,
    output:
        directory(WORK + "/simplifier"),
    log:
        "logs/simplifier.log",
    threads: min(THREADS, 16)
    resources:
        mem_mb=needs(8000),
        runtime=needs(int(CONFIG.simplifier_minutes) + 15),
    params:
        minutes=CONFIG.simplifier_minutes,
    shell:
        "{CLI:q} simplifier train {input}/{METHOD}/corpus.jsonl -o {output}"
        " --minutes {params.minutes} --cores {threads} &> {log}"


rule simplifier:
    input:
        rules.train_simplifier.output,
        rules.publish.output,
    log:
        "logs/publish-simplifier.log",
    localrule: True
    shell:
        "{JOB:q} publish_simplifier simplifier {input} &> {log}"
