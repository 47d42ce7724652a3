---@type vim.lsp.Config
return {
  cmd = { 'nir-analyzer' },
  filetypes = { 'nir' },
  commands = {
    ['nir-analyzer.showMachineCode'] = function(command)
      local at = command.arguments[1] --[[@as lsp.TextDocumentPositionParams]]
      require('nir-analyzer.machine_code').open(at.position.line)
    end,
    ['nir-analyzer.goToPass'] = function(command)
      local at = command.arguments[1] --[[@as { position: lsp.Position, which: nir.Which }]]
      require('nir-analyzer.passes').go_to(at.which, at.position.line)
    end,
    ['nir-analyzer.showPassDiff'] = function(command)
      local at = command.arguments[1] --[[@as lsp.TextDocumentPositionParams]]
      require('nir-analyzer.passes').diff(at.position.line)
    end,
  },
  capabilities = {
    experimental = { commands = { commands = { 'nir-analyzer.goToPass', 'nir-analyzer.showPassDiff' } } },
  },
}
