from mupq.launch import launch

launch()
