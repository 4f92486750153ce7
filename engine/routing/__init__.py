"""From any language to any other: which models serve a direction, and running them as one."""
