from hashlib import sha256


def digest_of(secret: str) -> str:
    """What is stored in place of a long random secret."""
    return sha256(secret.encode(errors="replace")).hexdigest()
