"""The leakage check: a fixed-against-random t-test on each instruction of a call.

These are the names that a folder's leakage.py uses."""

from mupq.workbench.leakage.experiment import Experiment, Words
from mupq.workbench.leakage.values import Output, Random, Secret

__all__ = ["Experiment", "Output", "Random", "Secret", "Words"]
