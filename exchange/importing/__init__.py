"""Bringing items, labels and annotators into a project.

A file is first read and checked into scratch storage. Only then is it written, in short transactions that a
journal can undo. So an import is all or nothing, and annotators never wait for more than one batch.
"""
