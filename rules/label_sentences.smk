# Article pairs to a labelled corpus, with the annotators' corrections.

CORRECTED = bool(plan.annotation_files["annotations"])


rule gather_annotations:
    output:
        pairs=WORK + "/{kind,annotations|measured_on}.jsonl",
        summary=WORK + "/staged/{kind,annotations|measured_on}.json",
    log:
        "logs/gather-{kind}.log",
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        paths=lambda wildcards: list(map(str, getattr(workflow_config, wildcards.kind))),
        options=plan.options("brackets"),
        version=lambda wildcards: [*version(), plan.annotations_digest(wildcards.kind)],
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
    params:
        version=lambda _: version(),
    shell:
        "{CLI:q} align-sentences {input:q} --encoding utf-8 -o {output:q} 2> {log:q}"


rule label_ops:
    input:
        pairs=branch(
            lambda wildcards: wildcards.method == "paper",
            then="paper/aligned.jsonl",
            otherwise="refined/pairs.jsonl",
        ),
        corrections=CORRECTIONS if CORRECTED else [],
    output:
        corpus="{method}/corpus.jsonl",
        summary="summaries/{method}-labels.json",
        corrections="summaries/{method}-corrections.json" if CORRECTED else [],
    log:
        "logs/label-ops-{method}.log",
    threads: lambda wildcards: 1 if wildcards.method == "paper" else THREADS
    resources:
        mem_mb=lambda wildcards, threads: 1500 + 300 * threads,
        runtime=60,
    params:
        options=lambda wildcards: plan.options(*LABEL_SETTINGS[wildcards.method]),
        version=lambda wildcards: version(*LABEL_SETTINGS[wildcards.method]),
        corrections=lambda _, output: (
            ["--annotations", CORRECTIONS, "--corrections-summary", output.corrections]
            if CORRECTED
            else []
        ),
    shell:
        "{CLI:q} label-ops {input.pairs:q} --from-run --method {wildcards.method}"
        " {params.options:q} {params.corrections:q} --cores {threads}"
        " --summary {output.summary:q} -o {output.corpus:q} 2> {log:q}"
