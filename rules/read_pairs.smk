# Documents that are already paired. Every method starts from the same pairs.


rule read_pairs:
    input:
        CHECKED_ANNOTATIONS,
    output:
        touch(WORK + "/paired"),
        pairs=expand("{method}/pairs.jsonl", method=METHODS),
        summaries=expand("summaries/{method}-pairs.json", method=METHODS),
        loaded=expand("summaries/{side}.json", side=SIDES if workflow_config.pair_by else []),
    log:
        "logs/read-pairs.log",
    threads: THREADS
    resources:
        mem_mb=4000,
        runtime=30,
    params:
        inputs=lambda _: plan.paired_arguments(),
        outputs=lambda _, output: [
            f"--{option}={path}"
            for option, paths in zip(
                ["output", "summary", "loaded"],
                [output.pairs, output.summaries, output.loaded],
            )
            for path in paths
        ],
        options=lambda _: plan.options(*READ_SETTINGS, "complete_only"),
        version=lambda _: [*version(), *plan.paired_digests],
    shell:
        "{CLI:q} job read-pairs {params.inputs:q} {params.options:q} --cores {threads}"
        " {params.outputs:q} 2> {log:q}"
