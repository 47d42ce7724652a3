--- Logs that the server reads from disk: a list of each one's shaders and passes, and its dumps as buffers.
local lifecycle = require('nir-analyzer.lifecycle')
local server = require('nir-analyzer.server')

local M = {}

local SCHEME = 'nir-log:'
--- A dump far into a compressed log takes a while. CTRL-C ends the wait.
local DUMP_TIMEOUT_MS = 120000
local KEYS = '<CR> opens, d shows the diff, s stops or continues reading, q closes'

---@class nir.LogState
---@field uri string
---@field state 'reading'|'complete'|'stopped'|'failed'
---@field percent integer
---@field generation integer
---@field message string

---@class nir.LogList
---@field buffer integer
---@field state? nir.LogState
---@field expanded table<integer, boolean> By the shader's first dump.
---@field rows table<integer, { uri: string, shader?: integer }> By line, from 1.
---@field is_busy? boolean
---@field is_due? boolean

--- By the log's path.
---@type table<string, nir.LogList>
local lists = {}

--- By the log's path, also where only its dumps are open.
---@type table<string, integer>
local generations = {}

---@param uri string
---@return boolean
function M.is_dump(uri)
  return vim.startswith(uri, SCHEME)
end

---@param method string
---@param params table
---@return any
local function await(method, params)
  local client, task = server.client(), coroutine.running()
  local is_sent = client and client:request('nir-analyzer/' .. method, params, function(_, result)
    assert(coroutine.resume(task, server.without_nulls(result)))
  end)
  return is_sent and coroutine.yield() or nil
end

---@param list nir.LogList
---@param uri string
local function draw(list, uri)
  local log = await('logShaders', { uri = uri })
  if not log then
    return
  end
  local progress = log.state == 'reading' and (' (%d%%)'):format(log.percent) or ''
  local lines, rows = { ('%s: %s%s'):format(vim.fs.basename(vim.uri_to_fname(uri)), log.message, progress), KEYS }, {}
  local function add(row, text, verdict)
    table.insert(lines, verdict and ('%s [%s]'):format(text, verdict) or text)
    rows[#lines] = row
  end
  for _, shader in ipairs(log.shaders) do
    local is_expanded = list.expanded[shader.dump]
    local mark = shader.passCount == 1 and ' ' or is_expanded and '-' or '+'
    local row = { uri = shader.uri, shader = shader.passCount > 1 and shader.dump or nil }
    add(row, ('%s %s: %s'):format(mark, shader.title, shader.summary), shader.verdicts)
    for _, pass in ipairs((is_expanded and await('logPasses', { uri = uri, dump = shader.dump }) or {}).passes or {}) do
      local verdict = pass.verdict and pass.verdict.name .. ': ' .. pass.verdict.reason
      add(pass, ('    %s: %s'):format(pass.name, pass.summary), verdict)
    end
  end
  if vim.api.nvim_buf_is_loaded(list.buffer) then
    list.state, list.rows = log, rows
    vim.bo[list.buffer].modifiable = true
    vim.api.nvim_buf_set_lines(list.buffer, 0, -1, false, vim.tbl_map(vim.fn.strtrans, lines))
    vim.bo[list.buffer].modifiable = false
  end
end

--- One at a time, however fast the log changes.
---@param path string
local function refresh(path)
  local list = lists[path]
  if not list then
    return
  elseif list.is_busy then
    list.is_due = true
    return
  end
  coroutine.wrap(function()
    repeat
      list.is_busy, list.is_due = true, false
      draw(list, vim.uri_from_fname(path))
      list.is_busy = false
    until not list.is_due
  end)()
end

--- After the server has started again.
function M.read_all()
  for path, list in pairs(lists) do
    list.is_busy = false
    server.wait_for('openLog', { uri = vim.uri_from_fname(path) })
  end
end

---@param state nir.LogState
function M.on_change(state)
  local path = vim.uri_to_fname(state.uri)
  refresh(path)
  local before = generations[path] or state.generation
  generations[path] = state.generation
  for _, buffer in ipairs(before ~= state.generation and vim.api.nvim_list_bufs() or {}) do
    if vim.api.nvim_buf_is_loaded(buffer) and vim.b[buffer].nir_log == path then
      vim.api.nvim_buf_call(buffer, vim.cmd.edit)
    end
  end
end

--- Fills the buffer of a dump.
---@param event vim.api.keyset.create_autocmd.callback_args
function M.read_dump(event)
  lifecycle.start()
  local dump, problem = server.wait_for('dump', { uri = vim.uri_from_bufnr(event.buf) }, DUMP_TIMEOUT_MS)
  local options = vim.bo[event.buf]
  options.swapfile, options.modifiable = false, true
  local text = dump and dump.text or assert(problem).message
  vim.api.nvim_buf_set_lines(event.buf, 0, -1, false, vim.split((text:gsub('\r?\n$', '')), '\r?\n'))
  options.modified, options.modifiable = false, false
  if dump then
    vim.b[event.buf].nir_log = vim.uri_to_fname(dump.log)
    options.filetype = 'nir'
  end
end

--- Shows a dump in the current window.
---@param uri string
function M.visit(uri)
  vim.api.nvim_set_current_buf(vim.fn.bufadd(uri))
end

---@param path string
---@param list nir.LogList
local function map_keys(path, list)
  local function map(key, description, action)
    vim.keymap.set('n', key, function()
      action(list.rows[vim.fn.line('.')])
    end, { buffer = list.buffer, desc = description, nowait = true })
  end
  local function visit(row)
    vim.cmd(vim.fn.winnr('$') > 1 and (vim.fn.winnr('#') > 0 and 'wincmd p' or 'wincmd w') or 'vsplit')
    M.visit(row.uri)
  end
  map('<CR>', 'Open the dump, or list the passes of the shader', function(row)
    if row and row.shader then
      list.expanded[row.shader] = not list.expanded[row.shader]
      refresh(path)
    elseif row then
      visit(row)
    end
  end)
  map('d', 'Show what the pass changed', function(row)
    if row then
      visit(row)
      require('nir-analyzer.passes').diff()
    end
  end)
  map('s', 'Stop or continue reading', function()
    local is_reading = list.state and list.state.state == 'reading'
    server.wait_for(is_reading and 'stopLog' or 'openLog', { uri = vim.uri_from_fname(path) })
    refresh(path)
  end)
  vim.keymap.set('n', 'q', '<Cmd>bwipeout<CR>', { buffer = list.buffer, desc = 'Close the log' })
end

---@param path string
---@return nir.LogList
local function create(path)
  local list = { buffer = vim.api.nvim_create_buf(false, true), expanded = {}, rows = {} }
  vim.api.nvim_buf_set_name(list.buffer, 'nir-analyzer://log' .. path)
  map_keys(path, list)
  vim.api.nvim_create_autocmd('BufWipeout', {
    buffer = list.buffer,
    callback = function()
      lists[path] = nil
      server.wait_for('closeLog', { uri = vim.uri_from_fname(path) })
    end,
  })
  return list
end

--- Lists a log in a window at the left.
---@param words string[] Its path.
function M.open(words)
  local path = vim.fs.normalize(vim.fn.fnamemodify(table.concat(words, ' '), ':p'), { expand_env = false })
  lifecycle.start()
  local _, problem = server.wait_for('openLog', { uri = vim.uri_from_fname(path) })
  if problem then
    return vim.notify(#words > 0 and problem.message or ':Nir open takes a file', vim.log.levels.ERROR)
  end
  lists[path] = lists[path] or create(path)
  local window = vim.fn.bufwinid(lists[path].buffer)
  if window == -1 then
    window = vim.api.nvim_open_win(lists[path].buffer, true, { split = 'left', win = -1 })
    vim.wo[window][0].wrap = false
  end
  vim.api.nvim_set_current_win(window)
  refresh(path)
end

return M
