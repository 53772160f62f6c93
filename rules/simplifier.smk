rule simplifier:
    """Optional. The checkpoint lies beside the output, so a failed job resumes."""
    input:
        "refined/corpus.jsonl" if "refined" in METHODS else "paper/corpus.jsonl",
    output:
        directory("simplifier"),
    log:
        "logs/simplifier.log",
    threads: min(THREADS, 16)
    resources:
        mem_mb=8000,
        runtime=int(workflow_config.simplifier_minutes) + 15,
    params:
        minutes=workflow_config.simplifier_minutes,
    shell:
        "{CLI:q} simplifier train {input:q} -o {output:q}"
        " --minutes {params.minutes} --cores {threads} 2> {log:q}"
