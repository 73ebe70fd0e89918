cores: all
# A stage that was killed resumes from its checkpoint.
rerun-incomplete: true
scheduler: greedy
