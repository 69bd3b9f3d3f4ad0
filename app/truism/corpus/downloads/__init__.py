"""Download public corpora: `catalog` knows where they lie, `client` speaks HTTP, `folder` keeps them."""
