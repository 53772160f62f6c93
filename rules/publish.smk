# Files that are made out of sight, and shown only once all input has passed its checks.

STAGED = plan.staged()


rule publish:
    input:
        CHECKS,
        parts=lambda wildcards: STAGED[wildcards.name],
    output:
        "{name}",
    wildcard_constraints:
        name="|".join(map(re.escape, STAGED)),
    localrule: True
    params:
        scratch=lambda wildcards: f"{WORK}/staged/{wildcards.name.replace('/', '-')}.part",
    shell:
        "cat {input.parts:q} > {params.scratch:q} && mv {params.scratch:q} {output:q}"
