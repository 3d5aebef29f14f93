"""PMB folders, their download, and the data folders that are prepared from them."""
