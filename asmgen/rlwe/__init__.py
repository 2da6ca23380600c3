"""Ring-LWE encryption: the transforms, the samplers and their tables."""
