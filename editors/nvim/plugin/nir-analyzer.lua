require('nir-analyzer').setup()
