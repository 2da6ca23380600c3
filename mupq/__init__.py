"""pkm4's host side: catalog -> build -> platform -> transcript -> store -> report."""
