"""The paper's claims, tested on a pair's own data: the baselines' pretraining, and seven studies."""
