# snakemake all --workflow-profile profiles/slurm
# Each rule states its memory, run time and GPUs. Copy this folder to change them, or to add your site's settings.
executor: slurm
jobs: 100
cores: 800 # of all jobs together
local-cores: 2
retries: 2 # a training job that is cancelled or times out resumes from its checkpoint
latency-wait: 60
rerun-incomplete: true
scheduler: greedy
max-threads: 8 # for one job; a rule would otherwise ask for all the cores above
set-threads:
  generate: 4
  generate_held_out: 4
  ensemble: 4
  evaluate: 4
  assemble_distilled: 4
  evaluate_distilled: 4
  generate_variant: 4
  generate_held_out_variant: 4
  study: 4
# default-resources: {slurm_account: my-account, slurm_partition: gpu}
# set-resources:
#   pretrain: {runtime: 2880, mem_mb: 32000}
