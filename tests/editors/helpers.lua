--- What the scenarios for Neovim share.
local function eventually(what, condition)
  local result
  vim.wait(60000, function()
    result = condition()
    return result and true or false
  end, 20)
  return result or error('never happened: ' .. what, 2)
end

local function equal(found, expected)
  assert(vim.deep_equal(found, expected), vim.inspect(found) .. ' is not ' .. vim.inspect(expected))
end

local function example(name)
  return vim.fn.readfile(vim.env.REPOSITORY .. '/examples/' .. name)
end

local function open(name, lines)
  vim.fn.writefile(lines, name)
  vim.cmd.edit(name)
  return vim.api.nvim_get_current_buf()
end

local function open_attached(name)
  local buffer = open(name, example(name))
  eventually('the server attaches', function()
    return vim.lsp.get_clients({ bufnr = buffer })[1]
  end)
  return buffer
end

local function text_of(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), '\n')
end

--- Returns the line, from 0. A script has to raise the event that a key would.
local function move_to(text)
  local line = vim.fn.search('\\V' .. text, 'cw')
  assert(line > 0, 'not found: ' .. text)
  vim.api.nvim_exec_autocmds('CursorMoved', { buffer = 0 })
  return line - 1
end

local function diagnostics_on(line)
  return vim.diagnostic.get(0, { lnum = line, severity = { min = vim.diagnostic.severity.WARN } })
end

local function marks(buffer, namespace)
  return vim.api.nvim_buf_get_extmarks(buffer, vim.api.nvim_create_namespace(namespace), 0, -1, { details = true })
end

--- Returns the list of all further messages.
local function record_messages()
  local messages = {}
  vim.notify = function(message)
    table.insert(messages, message)
  end
  return messages
end

return {
  eventually = eventually,
  equal = equal,
  example = example,
  open = open,
  open_attached = open_attached,
  text_of = text_of,
  move_to = move_to,
  diagnostics_on = diagnostics_on,
  marks = marks,
  record_messages = record_messages,
}
