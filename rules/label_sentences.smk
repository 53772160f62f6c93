# Article pairs to a labelled corpus, with the annotators' corrections.

CORRECTIONS = [WORK + "/annotations.jsonl"] if workflow_config.annotations else []


rule gather_annotations:
    """A faulty sheet stops the run here, before the corpus is touched."""
    output:
        pairs=WORK + "/{kind,annotations|measured_on}.jsonl",
        summary="summaries/{kind,annotations|measured_on}.json",
    log:
        "logs/gather-{kind}.log",
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        paths=lambda wildcards: list(map(str, getattr(workflow_config, wildcards.kind))),
        options=plan.options("brackets"),
        version=lambda wildcards: plan.annotations_version(
            getattr(workflow_config, wildcards.kind)
        ),
    shell:
        "{CLI:q} job gather {params.paths:q} {params.options:q} --summary {output.summary:q}"
        " -o {output.pairs:q} 2> {log:q}"


rule align_sentences:
    input:
        "paper/pairs.jsonl",
    output:
        "paper/aligned.jsonl",
    log:
        "logs/align-sentences.log",
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    shell:
        "{CLI:q} align-sentences {input:q} -o {output:q} 2> {log:q}"


rule label_ops:
    input:
        pairs=branch(
            lambda wildcards: wildcards.method == "paper",
            then="paper/aligned.jsonl",
            otherwise="refined/pairs.jsonl",
        ),
        corrections=CORRECTIONS,
    output:
        corpus="{method}/corpus.jsonl",
        summary="summaries/{method}-labels.json",
        corrections="summaries/{method}-corrections.json",
    log:
        "logs/label-ops-{method}.log",
    threads: lambda wildcards: 1 if wildcards.method == "paper" else THREADS
    resources:
        mem_mb=lambda wildcards, threads: 1500 + 300 * threads,
        runtime=60,
    params:
        options=lambda wildcards: plan.options(*LABEL_SETTINGS[wildcards.method]),
        version=lambda wildcards: plan.version(*LABEL_SETTINGS[wildcards.method]),
        corrections=[f"--annotations={path}" for path in CORRECTIONS],
    shell:
        "{CLI:q} label-ops {input.pairs:q} --method {wildcards.method} {params.options:q}"
        " {params.corrections:q} --cores {threads} --summary {output.summary:q}"
        " --corrections-summary {output.corrections:q} -o {output.corpus:q} 2> {log:q}"
