--- nir-analyzer for Neovim. See `:help nir-analyzer`.
local M = {}

---@class nir.Options
---@field cmd? string[] How to start the server.
---@field settings? nir.Settings
---@field inlay_hints? boolean Turns inlay hints on in NIR buffers, and hints in their GLSL or HLSL.
---@field pressure? nir.PressureStyle

---@type nir.Options
local options = { inlay_hints = true, pressure = 'off' }

local HIGHLIGHTS = {
  NirLinked = 'Visual',
  NirPressure = 'LspInlayHint',
  NirPressurePeak = 'DiagnosticWarn',
  NirNote = 'DiagnosticInfo',
  NirNoteMarked = 'DiagnosticWarn',
  ['@lsp.mod.divergent.nir'] = 'Special',
}

--- A lens stands above its line, and Neovim shows nothing above line 1 unless a window is scrolled there.
---@param buffer integer
local function keep_first_lens_in_view(buffer)
  local function scroll()
    for _, window in ipairs(vim.fn.win_findbuf(buffer)) do
      vim.api.nvim_win_call(window, function()
        if vim.fn.line('w0') == 1 and not vim.wo.diff then
          vim.fn.winrestview({ topfill = vim.api.nvim_win_text_height(0, { end_row = 0 }).fill })
        end
      end)
    end
  end
  local group = vim.api.nvim_create_augroup('nir-analyzer.first-lens.' .. buffer, {})
  local events = { 'CursorMoved', 'BufWinEnter', 'LspRequest' }
  vim.api.nvim_create_autocmd(events, { group = group, buffer = buffer, callback = vim.schedule_wrap(scroll) })
end

---@param buffer integer
local function show_lenses(buffer)
  if vim.lsp.codelens.enable then
    keep_first_lens_in_view(buffer)
    return vim.lsp.codelens.enable(true, { bufnr = buffer })
  end
  -- Neovim 0.11 asks for lenses only when told to.
  local function refresh()
    if vim.api.nvim_buf_is_loaded(buffer) then
      ---@diagnostic disable-next-line: deprecated
      vim.lsp.codelens.refresh({ bufnr = buffer })
    end
  end
  local group = vim.api.nvim_create_augroup('nir-analyzer.lens.' .. buffer, {})
  vim.api.nvim_create_autocmd({ 'TextChanged', 'InsertLeave' }, { group = group, buffer = buffer, callback = refresh })
  vim.api.nvim_create_autocmd('User', { group = group, pattern = 'NirSettingsChanged', callback = refresh })
  refresh()
end

---@param event vim.api.keyset.create_autocmd.callback_args
local function on_attach(event)
  local client = vim.lsp.get_client_by_id(event.data.client_id)
  if not client or client.name ~= require('nir-analyzer.server').NAME then
    return
  end
  if options.inlay_hints then
    vim.lsp.inlay_hint.enable(true, { bufnr = event.buf })
  end
  -- Any sooner, Neovim would ask twice, and the second answer could blank the lenses of the first.
  vim.defer_fn(function()
    if vim.api.nvim_buf_is_loaded(event.buf) then
      show_lenses(event.buf)
    end
  end, 0)
  require('nir-analyzer.pressure').display(event.buf, options.pressure)
end

---@return nir.Options
function M.options()
  return options
end

--- Runs when the plugin loads; call it again to change options.
---@param changes? nir.Options
function M.setup(changes)
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.notify_once('nir-analyzer needs Neovim 0.11 or later', vim.log.levels.ERROR)
  end
  changes = changes or {}
  options = vim.tbl_extend('force', options, changes)
  local name = require('nir-analyzer.server').NAME
  vim.lsp.config(name, { cmd = changes.cmd, settings = changes.settings and { ['nir-analyzer'] = changes.settings } })

  for group, link in pairs(HIGHLIGHTS) do
    vim.api.nvim_set_hl(0, group, { link = link, default = true })
  end
  require('nir-analyzer.filetype').register()
  require('nir-analyzer.commands').register()
  local group = vim.api.nvim_create_augroup('nir-analyzer', {})
  vim.api.nvim_create_autocmd('LspAttach', { group = group, callback = on_attach })
  vim.api.nvim_create_autocmd({ 'FileType', 'BufWinEnter' }, {
    group = group,
    callback = function(event)
      require('nir-analyzer.sources').attach(event.buf)
    end,
  })
  vim.api.nvim_create_autocmd('FileType', {
    group = group,
    pattern = 'nir',
    callback = vim.schedule_wrap(require('nir-analyzer.lifecycle').check_program),
  })
  vim.api.nvim_create_autocmd('BufReadCmd', {
    group = group,
    pattern = 'nir-log://*',
    nested = true,
    callback = require('nir-analyzer.logs').read_dump,
  })
  vim.lsp.enable(name)
end

return M
