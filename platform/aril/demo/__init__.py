"""The demonstration: a study file, model-written messages, and a simulated crowd."""
