"""Evidence about annotators that goes beyond one question's labels."""
