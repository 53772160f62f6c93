# Agreement with the annotations, the record of the run, and the report.


rule evaluate:
    input:
        annotations=WORK + "/measured_on.jsonl",
        corpus="{method}/corpus.jsonl",
    output:
        "{method}/agreement.json",
    log:
        "logs/evaluate-{method}.log",
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        options=lambda wildcards: plan.options(*LABEL_SETTINGS[wildcards.method]),
    shell:
        "{CLI:q} evaluate {input.annotations:q} --predicted {input.corpus:q}"
        " --fill-with {wildcards.method} {params.options:q} --json -o {output:q} 2> {log:q}"


rule record_settings:
    input:
        expand("summaries/{method}-pairs.json", method=METHODS),
    output:
        "settings.json",
    log:
        "logs/record-settings.log",
    threads: 1
    resources:
        mem_mb=500,
        runtime=10,
    params:
        record=lambda _: plan.record(),
    shell:
        "{CLI:q} job record {input:q} --config {params.record:q} -o {output:q} 2> {log:q}"


rule report:
    input:
        "settings.json",
        "summaries/source.json",
        expand("{method}/corpus.jsonl", method=METHODS),
        expand(
            "summaries/{method}-{stage}.json",
            method=METHODS,
            stage=["labels", "corrections"],
        ),
        expand(
            "{method}/agreement.json",
            method=METHODS if workflow_config.measured_on else [],
        ),
    output:
        "report.html",
    log:
        "logs/report.log",
    threads: 1
    resources:
        mem_mb=500,
        runtime=10,
    shell:
        "{CLI:q} report . -o {output:q} 2> {log:q}"
