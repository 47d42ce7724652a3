--- Running shaders: the search for the pass that changed a result, and the values of one invocation.
local notes = require('nir-analyzer.notes')
local passes = require('nir-analyzer.passes')
local server = require('nir-analyzer.server')

local M = {}

---@type { token: string, cancel?: fun() }? There is one at a time.
local running
local started = 0

---@return boolean was_running
local function stop()
  local stopped = running
  running = nil
  if stopped and stopped.cancel then
    stopped.cancel()
  end
  return stopped ~= nil
end

---@param event vim.api.keyset.create_autocmd.callback_args
local function show_progress(event)
  local token, step = event.data.params.token, event.data.params.value
  if running and token == running.token and step.kind == 'report' then
    vim.api.nvim_echo({ { ('Comparing passes: %s (:Nir cancel stops it)'):format(step.message) } }, false, {})
  end
end

---@param method 'verify'|'values'
---@param more table
---@param on_result fun(result: any)
local function start(method, more, on_result)
  stop()
  started = started + 1
  local own = { token = 'nir-analyzer.verify.' .. started }
  running = own
  local function finish(result, problem)
    if running ~= own then
      return
    end
    running = nil
    if problem then
      return vim.notify(problem, vim.log.levels.WARN)
    end
    on_result(result)
  end
  local group = vim.api.nvim_create_augroup('nir-analyzer.verify', {})
  vim.api.nvim_create_autocmd('LspProgress', { group = group, callback = show_progress })
  more.workDoneToken = own.token
  own.cancel = server.ask(vim.api.nvim_get_current_buf(), method, vim.fn.line('.') - 1, finish, more, function()
    finish(nil, 'Stopped, since the text has changed')
  end)
end

function M.cancel()
  vim.notify(stop() and 'Stopped' or 'Nothing is running')
end

--- Lists the passes with their verdicts, and opens the diff of the first that differs.
function M.find()
  local buffer = vim.api.nvim_get_current_buf()
  start('verify', {}, function(outcome)
    local window = vim.fn.bufwinid(buffer)
    if window == -1 then
      return vim.notify(outcome.message)
    end
    vim.api.nvim_set_current_win(window)
    passes.list(function()
      vim.api.nvim_set_current_win(window)
      if not outcome.found then
        return vim.notify(outcome.message)
      end
      passes.diff(outcome.found.position.line, outcome.message, outcome.found.uri)
    end)
  end)
end

---@param words string[] `off`, or the invocation with any seed and inputs.
function M.values(words)
  local buffer, choice = vim.api.nvim_get_current_buf(), table.concat(words, ' ')
  notes.clear(buffer)
  if choice == 'off' then
    return
  end
  start('values', { choice = choice }, function(values)
    notes.show(buffer, values.notes)
    vim.notify(values.message)
  end)
end

return M
