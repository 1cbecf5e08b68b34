using System;
using System.Diagnostics;
using System.Globalization;
using System.Text.RegularExpressions;

namespace Tickbox.Tests
{
    /// <summary>`tickbox serve`, until it is killed.</summary>
    internal sealed class Server : IDisposable
    {
        private readonly Process process;

        public Server(string arguments, int port)
        {
            string binary = Environment.GetEnvironmentVariable("TICKBOX_BINARY") ?? "tickbox";
            process = Process.Start(new ProcessStartInfo(binary, $"serve {arguments} --port {port} --log-level error")
            {
                RedirectStandardOutput = true,
                UseShellExecute = false,
            });
            string listening = process.StandardOutput.ReadLine();
            Check.True(listening != null, "the server starts");
            Port = int.Parse(Regex.Match(listening, "\"port\":(\\d+)").Groups[1].Value, CultureInfo.InvariantCulture);
        }

        public int Port { get; }

        public string Address => $"127.0.0.1:{Port}";

        public void Kill()
        {
            if (!process.HasExited) process.Kill();
            process.WaitForExit();
        }

        public void Dispose()
        {
            Kill();
            process.Dispose();
        }
    }
}
