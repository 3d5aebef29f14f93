"""PMB folders, prepared data, datasets and the cache of encoder vectors."""
