--- Keeps a view of "the shader under the cursor" up to date.
local server = require('nir-analyzer.server')

local M = {}

---@class nir.View
---@field method string The request that yields its content.
---@field show fun(result: any, problem: string?)
---@field params? table Further parameters of that request.
---@field on_cursor? fun(line: integer)

---@param buffer integer
---@return integer line From 0.
function M.cursor_line(buffer)
  local window = vim.api.nvim_get_current_buf() == buffer and 0 or vim.fn.bufwinid(buffer)
  return window == -1 and 0 or vim.api.nvim_win_get_cursor(window)[1] - 1
end

--- Shows the view now, and again when the text or the settings change or the cursor enters another shader.
---@param buffer integer
---@param view nir.View
---@return fun() stop
---@return fun() refresh
function M.start(buffer, view)
  local group = vim.api.nvim_create_augroup(('nir-analyzer.%s.%d'):format(view.method, buffer), {})
  ---@type lsp.Range?
  local shown
  local latest = 0

  local function refresh()
    if not vim.api.nvim_buf_is_loaded(buffer) then
      return
    end
    latest = latest + 1
    local this = latest
    server.ask(buffer, view.method, M.cursor_line(buffer), function(result, problem)
      if this == latest then
        shown = result and result.shader.range
        view.show(result, problem)
      end
    end, view.params)
  end

  local function on_cursor()
    local line = M.cursor_line(buffer)
    if not shown or line < shown.start.line or line > shown['end'].line then
      refresh()
    end
    if view.on_cursor then
      view.on_cursor(line)
    end
  end

  local on = vim.api.nvim_create_autocmd
  on({ 'TextChanged', 'TextChangedI', 'TextChangedP' }, { group = group, buffer = buffer, callback = refresh })
  on('LspAttach', { group = group, buffer = buffer, callback = vim.schedule_wrap(refresh) })
  on('User', { group = group, pattern = 'NirSettingsChanged', callback = refresh })
  on('CursorMoved', { group = group, buffer = buffer, callback = on_cursor })
  refresh()

  return function()
    latest = latest + 1
    vim.api.nvim_clear_autocmds({ group = group })
  end, refresh
end

return M
