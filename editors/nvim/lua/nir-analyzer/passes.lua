--- Pass logs: the list of passes, jumps between dumps, and diffs in Neovim's own diff mode.
local logs = require('nir-analyzer.logs')
local notes = require('nir-analyzer.notes')
local server = require('nir-analyzer.server')

local M = {}

---@alias nir.Which 'previous'|'next'|'invalid'|'introduced'|'removed'

---@alias nir.Verdict { name: 'same'|'differs'|'unknown', reason: string }

---@class nir.Timeline
---@field title string
---@field summary string
---@field verdicts? string
---@field passes { name: string, summary: string, range: lsp.Range, error?: table, verdict?: nir.Verdict }[]

---@class nir.Version
---@field title string
---@field text string
---@field notes nir.Note[]

local VERDICT_TYPES = { differs = 'E', unknown = 'W' }

--- Asks about a line of the current buffer, and answers in the window that asked.
---@param method string
---@param line integer? From 0; the cursor's by default.
---@param more table? Further parameters.
---@param on_answer fun(result: any)
local function ask(method, line, more, on_answer)
  local buffer, window = vim.api.nvim_get_current_buf(), vim.api.nvim_get_current_win()
  server.ask(buffer, method, line or vim.fn.line('.') - 1, function(result, problem)
    if problem then
      return vim.notify(problem, vim.log.levels.WARN)
    end
    if vim.api.nvim_win_is_valid(window) and vim.api.nvim_win_get_buf(window) == buffer then
      vim.api.nvim_set_current_win(window)
      on_answer(result)
    end
  end, more)
end

--- Takes the verdicts on a buffer out of every location list, since a split copies its window's.
---@param buffer integer
local function drop_verdicts(buffer)
  for _, window in ipairs(vim.api.nvim_list_wins()) do
    for number = 1, vim.fn.getloclist(window, { nr = '$' }).nr do
      local list = vim.fn.getloclist(window, { nr = number, context = true, idx = 0 })
      if vim.deep_equal(list.context, { nir_verdicts = buffer }) then
        local items = vim.fn.getloclist(window, { nr = number, items = true }).items
        for _, item in ipairs(items) do
          item.text, item.type = item.user_data.text, item.user_data.type
        end
        vim.fn.setloclist(window, {}, 'r', { nr = number, items = items, idx = list.idx, context = {} })
      end
    end
  end
end

--- An entry of the location list, which remembers what it says without a verdict.
---@param text string
---@param is_invalid boolean
---@param verdict string?
---@param verdict_type string?
local function entry(text, is_invalid, verdict, verdict_type)
  return {
    text = verdict and ('%s [%s]'):format(text, verdict) or text,
    type = is_invalid and 'E' or verdict_type,
    user_data = { text = text, type = is_invalid and 'E' or '' },
  }
end

--- Fills the location list with the passes of each shader.
---@param on_listed fun()?
function M.list(on_listed)
  if vim.b.nir_log then
    logs.open({ vim.b.nir_log })
    return on_listed and on_listed()
  end
  ask('passes', nil, nil, function(result)
    local buffer, items = vim.api.nvim_get_current_buf(), {}
    for _, timeline in ipairs(result.timelines --[[@as nir.Timeline[] ]]) do
      table.insert(items, entry(timeline.title .. ': ' .. timeline.summary, false, timeline.verdicts))
      for _, pass in ipairs(timeline.passes) do
        local verdict = pass.verdict and pass.verdict.name .. ': ' .. pass.verdict.reason
        local verdict_type = pass.verdict and VERDICT_TYPES[pass.verdict.name]
        local item = entry(pass.name .. ': ' .. pass.summary, pass.error ~= nil, verdict, verdict_type)
        item.bufnr, item.lnum = buffer, pass.range.start.line + 1
        table.insert(items, item)
      end
    end
    if #items == 0 then
      return vim.notify('This is not a pass log. Mesa prints one with NIR_DEBUG=print.', vim.log.levels.WARN)
    end
    vim.fn.setloclist(0, {}, ' ', { title = 'NIR passes', items = items, context = { nir_verdicts = buffer } })
    notes.on_next_edit(buffer, function()
      drop_verdicts(buffer)
    end)
    vim.cmd.lopen()
    if on_listed then
      on_listed()
    end
  end)
end

---@param which nir.Which
---@param line integer? From 0.
function M.go_to(which, line)
  ask('findPass', line, { which = which }, function(found)
    vim.cmd("normal! m'")
    if logs.is_dump(found.uri) then
      logs.visit(found.uri)
    end
    vim.api.nvim_win_set_cursor(0, { found.range.start.line + 1, 0 })
    vim.cmd('normal! ^zv')
    vim.notify(found.message)
  end)
end

---@param command string Opens a window with the buffer whose number follows.
---@param version nir.Version
---@param file string
local function show(command, version, file)
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, vim.split(version.text, '\n', { trimempty = true }))
  vim.api.nvim_buf_set_name(buffer, ('nir-analyzer://diff/%d/%s/%s'):format(buffer, file, version.title))
  -- The syntax alone: with the file type, the server would attach.
  vim.bo[buffer].syntax = 'nir'
  vim.bo[buffer].modifiable = false
  vim.bo[buffer].bufhidden = 'wipe'
  vim.keymap.set('n', 'q', '<Cmd>tabclose<CR>', { buffer = buffer, desc = 'Close the diff' })
  vim.cmd(command .. ' ' .. buffer)
  vim.cmd.diffthis()
  notes.show(buffer, version.notes)
  -- Lines that did not change have values too.
  vim.wo[0][0].foldenable = #version.notes == 0
  local marked = vim.iter(version.notes):find(function(note)
    return note.marked
  end)
  vim.api.nvim_win_set_cursor(0, { marked and marked.line + 1 or 1, 0 })
end

--- A pass that flattens a branch changes the indentation of all its lines. The option is global, so it is set
--- only while the current buffer exists.
local function ignore_indentation()
  if vim.list_contains(vim.opt.diffopt:get(), 'iwhite') then
    return
  end
  vim.opt.diffopt:append('iwhite')
  vim.api.nvim_create_autocmd('BufWipeout', {
    buffer = 0,
    callback = function()
      vim.opt.diffopt:remove('iwhite')
    end,
  })
end

---@param buffer integer
---@return string
local function file_name(buffer)
  return vim.fs.basename(vim.b[buffer].nir_log or vim.api.nvim_buf_get_name(buffer))
end

---@param diff { before: nir.Version, after: nir.Version }
---@param older integer? The buffer of the older shader, unless it is the current one.
local function show_diff(diff, older)
  local before, after = file_name(older or 0), file_name(0)
  if diff.before.text == diff.after.text then
    return vim.notify('Nothing differs but the numbering')
  end
  show('tab sbuffer', diff.before, before)
  show('rightbelow vertical sbuffer', diff.after, after)
  ignore_indentation()
end

--- Shows what the pass before a dump changed.
---@param line integer? From 0.
---@param message string? For when it is open.
---@param uri string? Of another dump of the same log on disk.
function M.diff(line, message, uri)
  ask('diff', line, { textDocument = uri and { uri = uri } }, function(diff)
    show_diff(diff)
    if message then
      vim.cmd.redraw()
      vim.notify(message)
    end
  end)
end

--- Compares the shader under the cursor with the one under the cursor of the previous window.
function M.compare()
  local other = vim.fn.win_getid(vim.fn.winnr('#'))
  local buffer = other ~= 0 and other ~= vim.api.nvim_get_current_win() and vim.api.nvim_win_get_buf(other)
  if not buffer or not server.client(buffer) then
    return vim.notify('Show the older shader in another window, and come here from there', vim.log.levels.WARN)
  end
  local against = {
    textDocument = vim.lsp.util.make_text_document_params(buffer),
    position = { line = vim.fn.line('.', other) - 1, character = 0 },
  }
  ask('diff', nil, { against = against }, function(diff)
    show_diff(diff, buffer)
  end)
end

return M
