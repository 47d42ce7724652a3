---@type vim.lsp.Config
return {
  cmd = { 'nir-analyzer' },
  filetypes = { 'nir' },
  commands = {
    ['nir-analyzer.showMachineCode'] = function(command)
      require('nir-analyzer.machine_code').open(command.arguments[1].position.line)
    end,
  },
}
