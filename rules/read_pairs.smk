# Documents that are already paired. Every method starts from the same pairs.


rule read_pairs:
    output:
        pairs=WORK + "/staged/pairs.jsonl",
        summary=WORK + "/staged/pairs.json",
        loaded=plan.loaded(),
    log:
        "logs/read-pairs.log",
    threads: min(THREADS, 16)
    resources:
        mem_mb=4000,
        runtime=30,
    params:
        inputs=lambda _: plan.paired_arguments(),
        options=lambda _: plan.options(*READ_SETTINGS, "complete_only"),
        version=lambda _: [*version(), *plan.paired_digests],
        restorations=marker.restorations,
    shell:
        "{CLI:q} job read-pairs {params.inputs:q} {params.options:q} --cores {threads}"
        " {output.loaded:q} --summary {output.summary:q} -o {output.pairs:q} 2> {log:q}"
