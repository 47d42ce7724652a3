---@type vim.lsp.Config
return {
  cmd = { 'nir-analyzer' },
  filetypes = { 'nir' },
  before_init = function(params, config)
    require('nir-analyzer.lifecycle').on_launch(config)
    -- Of the buffers that wait for a server to start, Neovim pulls diagnostics for the current one alone.
    params.capabilities.textDocument.diagnostic = nil
    -- In the initialization options too, so that the first answers are for the right chip.
    local own = vim.tbl_extend('force', config.settings['nir-analyzer'] or {}, {
      files = require('nir-analyzer.choices').all(),
    })
    config.settings['nir-analyzer'] = own
    params.initializationOptions = vim.tbl_extend('force', params.initializationOptions or {}, { files = own.files })
    if not config.root_dir then
      local folder = vim.fn.getcwd()
      params.workspaceFolders = { { uri = vim.uri_from_fname(folder), name = folder } }
    end
  end,
  on_init = function(client)
    require('nir-analyzer.lifecycle').on_init(client)
    vim.schedule(function()
      require('nir-analyzer.sources').attach_all()
      require('nir-analyzer.logs').read_all()
    end)
  end,
  on_exit = vim.schedule_wrap(function(...)
    require('nir-analyzer.lifecycle').on_exit(...)
    require('nir-analyzer.sources').detach_all()
  end),
  handlers = {
    ['nir-analyzer/logChanged'] = function(_, state)
      require('nir-analyzer.logs').on_change(state)
    end,
    ['workspace/inlayHint/refresh'] = function(...)
      require('nir-analyzer.sources').refresh()
      return vim.lsp.handlers['workspace/inlayHint/refresh'](...)
    end,
  },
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
