"""Setting a workspace up, and finding what is wrong with one."""
