"""From a photo folder to a published guide in one step, doing only what has to be done again."""
