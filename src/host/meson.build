host_sources = files('attach.c', 'host.c', 'jobs.c', 'protect.c', 'supply.c')
