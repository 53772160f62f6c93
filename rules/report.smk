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
        version=lambda wildcards: version(*LABEL_SETTINGS[wildcards.method]),
    shell:
        "{CLI:q} evaluate {input.annotations:q} --predicted {input.corpus:q}"
        " --fill-with {wildcards.method} {params.options:q} --json -o {output:q} 2> {log:q}"


rule report:
    input:
        plan.results(),
    output:
        record="settings.json",
        page="report.html",
    log:
        "logs/report.log",
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        record=lambda _: plan.record(),
        version=lambda _: version(),
    shell:
        "{CLI:q} job report --record {params.record:q} {output:q} 2> {log:q}"
