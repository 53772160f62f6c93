# Dumps to article pairs. Both methods share the tokenised shards.

# A part of a dated search is about a year, which has work for eight cores.
ONE_SEARCH = plan.parts == 1 or workflow_config.settings.ignore_dates
SEARCH_THREADS = THREADS if ONE_SEARCH else min(THREADS, 8)


rule tokenise:
    output:
        WORK + "/index/{shard}",
    log:
        "logs/tokenise-{shard}.log",
    threads: lambda wildcards: min(THREADS, 1 + plan.shards[wildcards.shard].size // 2**20)
    resources:
        mem_mb=lambda wildcards, threads: 500 + 150 * threads,
        runtime=30,
    params:
        options=lambda _: plan.options(*TOKENISE_SETTINGS),
    shell:
        "{CLI:q} job tokenise {WORK}/shards/{wildcards.shard} {params.options:q}"
        " --cores {threads} -o {output:q} 2> {log:q}"


rule check_articles:
    input:
        plan.all_indexes(),
    output:
        plan.loaded(),
    log:
        "logs/check-articles.log",
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        indexes=plan.index_arguments(),
        options=lambda _: plan.options(*PAIR_SETTINGS),
        version=lambda _: version(*PAIR_SETTINGS),
        restorations=marker.restorations,
    shell:
        "{CLI:q} job check {params.indexes:q} {params.options:q} {output:q} 2> {log:q}"


rule find_candidates:
    input:
        plan.all_indexes(),
    output:
        WORK + "/candidates/{method}-{part}-of-{parts}.jsonl",
    log:
        "logs/find-candidates-{method}-{part}-of-{parts}.log",
    threads: SEARCH_THREADS
    resources:
        mem_mb=lambda wildcards, threads: 500 + 400 * threads,
        runtime=60,
    params:
        indexes=plan.index_arguments(),
        options=lambda wildcards: plan.options(*SEARCH_SETTINGS[wildcards.method]),
        version=lambda wildcards: version(*SEARCH_SETTINGS[wildcards.method]),
    shell:
        "{CLI:q} job find-candidates {params.indexes:q} {params.options:q}"
        " --method {wildcards.method} --part {wildcards.part} --parts {wildcards.parts}"
        " --cores {threads} -o {output:q} 2> {log:q}"


rule select_pairs:
    """One method may find nothing; the report's job fails if all do."""
    input:
        CHECKS,
        candidates=lambda wildcards: plan.candidate_parts(wildcards.method),
        loaded=WORK + "/staged/target.json",
    output:
        pairs="{method}/pairs.jsonl",
        summary="summaries/{method}-pairs.json",
    log:
        "logs/select-pairs-{method}.log",
    threads: 1
    resources:
        mem_mb=500,
        runtime=10,
    params:
        threshold=lambda wildcards: workflow_config.settings.cut_off(wildcards.method),
        options=plan.options("complete_only"),
        version=lambda _: version(),
    shell:
        "{CLI:q} select-pairs {input.candidates:q} --threshold {params.threshold}"
        " {params.options:q} --allow-empty --loaded {input.loaded:q}"
        " --summary {output.summary:q} -o {output.pairs:q} 2> {log:q}"
