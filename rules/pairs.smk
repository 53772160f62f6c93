# From the input to each method's candidate pairs, or to the pairs that were given.

# A part of a dated search is about a year, which has work for eight cores.
ONE_SEARCH = PLAN.parts == 1 or CONFIG.settings.ignore_dates


rule tokenise:
    output:
        WORK + "/index/{shard}",
    log:
        "logs/tokenise-{shard}.log",
    threads: lambda wildcards: min(THREADS, 1 + PLAN.shards[wildcards.shard].size // 2**20)
    resources:
        mem_mb=needs(500, per_thread=150),
        runtime=needs(30),
    shell:
        "{JOB:q} tokenise {output} --cores {threads} &> {log}"


rule find_candidates:
    input:
        PLAN.indexes,
    output:
        directory(WORK + "/candidates/{method}/{part}-of-{parts}"),
    log:
        "logs/find-candidates-{method}-{part}-of-{parts}.log",
    threads: THREADS if ONE_SEARCH else min(THREADS, 8)
    resources:
        mem_mb=needs(1000, per_thread=400),
        runtime=needs(60),
    params:
        digest("find_candidates {method}"),
    shell:
        "{JOB:q} find_candidates {output} {input} --method {wildcards.method}"
        " --part {wildcards.part} {wildcards.parts} --cores {threads} &> {log}"


rule read_pairs:
    output:
        directory(WORK + "/steps/pairs"),
    log:
        "logs/read-pairs.log",
    threads: min(THREADS, 16)
    resources:
        mem_mb=needs(4000),
        runtime=needs(30),
    params:
        digest("read_pairs"),
    shell:
        "{JOB:q} read_given_pairs {output} --cores {threads} &> {log}"


FOUND = branch(
    CONFIG.already_paired,
    then=rules.read_pairs.output,
    otherwise=expand(
        rules.find_candidates.output,
        part=range(1, PLAN.parts + 1),
        parts=PLAN.parts,
        allow_missing=True,
    ),
)
