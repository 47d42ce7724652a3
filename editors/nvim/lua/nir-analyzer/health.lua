--- `:checkhealth nir-analyzer`
local M = {}

local function check_server()
  local server = require('nir-analyzer.server')
  local program = vim.lsp.config[server.NAME].cmd[1]
  if vim.fn.executable(program) == 0 then
    return vim.health.error(program .. ' is not on PATH', {
      'Run `cargo install --locked --path lsp` in a checkout of nir-analyzer,',
      'or give its path: require("nir-analyzer").setup({ cmd = { "/path/to/nir-analyzer" } })',
    })
  end
  local result = vim.system({ program, '--version' }, { text = true }):wait(5000)
  if result.code ~= 0 then
    return vim.health.error(program .. ' does not run', { result.stderr })
  end
  vim.health.ok(('%s at %s'):format(vim.trim(result.stdout), vim.fn.exepath(program)))
  vim.health.info(server.client() and 'The server is running' or 'The server starts when a NIR buffer opens')
end

function M.check()
  vim.health.start('nir-analyzer')
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.health.error('Neovim 0.11 or later is needed')
  end
  vim.health.ok('Neovim ' .. tostring(vim.version()))
  check_server()
end

return M
