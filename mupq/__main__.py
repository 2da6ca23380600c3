from mupq.commands.launch import launch

launch()
