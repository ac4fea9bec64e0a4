"""From folders of photos to a run folder."""
