---@type vim.lsp.Config
return {
  cmd = { 'nir-analyzer' },
  filetypes = { 'nir' },
  before_init = function(params, config)
    -- In the initialization options too, so that the first answers are for the right chip.
    local own = vim.tbl_extend('force', config.settings['nir-analyzer'] or {}, {
      files = require('nir-analyzer.choices').all(),
    })
    config.settings['nir-analyzer'] = own
    params.initializationOptions = vim.tbl_extend('force', params.initializationOptions or {}, { files = own.files })
  end,
  settings = {},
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
