# From pairs to the published corpora, with the annotators' corrections and the report.

GATHERED = (
    [WORK + "/steps/annotations"] if CONFIG.annotations or CONFIG.reference else []
)


rule gather_annotations:
    output:
        directory(WORK + "/steps/annotations"),
    log:
        "logs/gather-annotations.log",
    resources:
        mem_mb=needs(2000),
        runtime=needs(10),
    params:
        digest("gather_annotations"),
    shell:
        "{JOB:q} gather_annotations {output} &> {log}"


rule label:
    """Apply the cut-off, link the sentences, apply the corrections and measure agreement."""
    input:
        PLAN.indexes,
        FOUND,
        GATHERED,
    output:
        directory(WORK + "/steps/label-{method}"),
    log:
        "logs/label-{method}.log",
    # The refined search has linked its pairs already, so only given pairs are much work.
    threads:
        lambda wildcards: (
            THREADS if CONFIG.already_paired and wildcards.method == "refined" else 1
        )
    resources:
        mem_mb=needs(2000 + 200 * PLAN.parts, per_thread=300),
        runtime=needs(60),
    params:
        digest("label {method}"),
    shell:
        "{JOB:q} label {output} {input} --method {wildcards.method} --cores {threads} &> {log}"


rule publish:
    """Write the report, and replace the earlier results as a set."""
    input:
        PLAN.indexes,
        expand(FOUND, method=CONFIG.methods),
        GATHERED,
        expand(rules.label.output, method=CONFIG.methods),
    output:
        touch(folder.PUBLISHED),
    log:
        "logs/publish.log",
    resources:
        mem_mb=needs(2000),
        runtime=needs(30),
    params:
        record=lambda _: PLAN.record(),
    shell:
        "{JOB:q} publish {output} {input} --record {params.record:q} &> {log}"
