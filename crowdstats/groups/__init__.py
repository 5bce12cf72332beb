"""Groups of annotators: who is in which, whether they differ, and what each of them thinks."""
