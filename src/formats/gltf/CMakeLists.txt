understudy_sources()
