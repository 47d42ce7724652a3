---@type vim.lsp.Config
return {
  cmd = { 'nir-analyzer' },
  filetypes = { 'nir' },
  commands = {
    ['nir-analyzer.showMachineCode'] = function(command)
      local at = command.arguments[1] --[[@as lsp.TextDocumentPositionParams]]
      require('nir-analyzer.machine_code').open(at.position.line)
    end,
  },
}
