# Snakemake reads this profile by itself.

# The Snakefile takes a lock that a killed run does not leave behind.
nolock: true
# Resume after a kill.
rerun-incomplete: true
# There is too little to schedule for an ILP solver to repay its start-up.
scheduler: greedy
# A new setting must rerun its jobs, whatever a user's own profile says.
rerun-triggers: [mtime, params, input, code, software-env]
# A job's log holds its refusal.
show-failed-logs: true
