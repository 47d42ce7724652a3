require('nir-analyzer.filetype').register()
