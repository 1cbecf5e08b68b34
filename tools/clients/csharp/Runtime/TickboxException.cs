using System;

namespace Tickbox
{
    /// <summary>What the server, the client or a simulation has refused.</summary>
    public sealed class TickboxException : Exception
    {
        internal TickboxException(string code, string message, Exception cause = null)
            : base(message, cause)
        {
            Code = code;
        }

        /// <summary>
        /// One of the server's error codes, the reason why the room ended, or one of the library's
        /// own, such as <c>unreachable</c>.
        /// </summary>
        public string Code { get; }
    }
}
