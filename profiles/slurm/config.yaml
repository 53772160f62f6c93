# Needs the `slurm` extra, and inputs and output on a file system that the nodes share.
executor: slurm
jobs: 32
latency-wait: 60
retries: 1
# Copy this folder and fill these in if your cluster has no defaults for them.
# default-resources:
#   slurm_account: my-account
#   slurm_partition: my-partition
